addEventListener("message", ({ data }) => {
  if (data?.subject === "org.imsglobal.lti.close") location.assign(location.pathname);
});
