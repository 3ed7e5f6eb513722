"""Names from the LTI specifications."""

CLAIM = "https://purl.imsglobal.org/spec/lti/claim/"
DEEP_LINKING_CLAIM = "https://purl.imsglobal.org/spec/lti-dl/claim/"
GRADE_SERVICE_CLAIM = "https://purl.imsglobal.org/spec/lti-ags/claim/endpoint"
ROSTER_SERVICE_CLAIM = "https://purl.imsglobal.org/spec/lti-nrps/claim/namesroleservice"
PLATFORM_CONFIGURATION = "https://purl.imsglobal.org/spec/lti-platform-configuration"
TOOL_CONFIGURATION = "https://purl.imsglobal.org/spec/lti-tool-configuration"

ROLE = "http://purl.imsglobal.org/vocab/lis/v2/"
LEARNER = ROLE + "membership#Learner"
INSTRUCTOR = ROLE + "membership#Instructor"

_SCOPE = "https://purl.imsglobal.org/spec/lti-ags/scope/"
MANAGE_COLUMNS = _SCOPE + "lineitem"
READ_COLUMNS = _SCOPE + "lineitem.readonly"
READ_RESULTS = _SCOPE + "result.readonly"
POST_SCORES = _SCOPE + "score"
GRADE_SCOPES = [MANAGE_COLUMNS, READ_COLUMNS, READ_RESULTS, POST_SCORES]
READ_ROSTER = "https://purl.imsglobal.org/spec/lti-nrps/scope/contextmembership.readonly"
SCOPES = [*GRADE_SCOPES, READ_ROSTER]
