from typing import Any

from django.core.management.base import BaseCommand, CommandParser
from django.utils import timezone

from lms_plugin.lti import keys


class Command(BaseCommand):
    help = "Publish a new key for signing to LMSs. It takes over a day later, with no outage."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument(
            "--now", action="store_true", help="a key has leaked: withdraw them all"
        )

    def handle(self, *args: Any, now: bool, **options: Any) -> None:
        key = keys.replace() if now else keys.rotate()
        signs_from = timezone.localtime(key.signs_from)
        self.stdout.write(f"The key {key} is published, and signs from {signs_from:%F %H:%M %Z}.")
