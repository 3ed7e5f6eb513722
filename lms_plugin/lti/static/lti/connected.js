// The message holds nothing, and a Canvas school's address is not known to us.
(window.opener ?? window.parent).postMessage({ subject: "org.imsglobal.lti.close" }, "*");
