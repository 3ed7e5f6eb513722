import logging
import re

from django.apps import AppConfig
from django.utils.translation import gettext_lazy as _


def _hide_connection_link(record: logging.LogRecord) -> bool:
    """Django logs the path of a request that fails, and after a failure the link still works."""
    record.msg, record.args = re.sub(r"(?<=/lti/connect/)\S+", "…", record.getMessage()), ()
    return True


class LtiConfig(AppConfig):
    name = "lms_plugin.lti"
    verbose_name = _("LMS connections")

    def ready(self) -> None:
        logging.getLogger("django.request").addFilter(_hide_connection_link)
