from typing import Any

from django.conf import settings
from django.core.management import call_command
from django.core.management.base import BaseCommand, CommandError
from django.db import transaction

from lms_plugin.demo import SAMPLE_UNITS
from lms_plugin.lti.models import Family
from lms_plugin.made_up.classes import give_demo_class
from speaking.models import School
from speaking.services.units import load_units


class Command(BaseCommand):
    help = "Migrate, and load the sample class. `oracy demo` runs this at every start."

    def handle(self, *args: Any, **options: Any) -> None:
        if not settings.ORACY_SANDBOX_URL:
            raise CommandError("This installation has no sandbox. Run `oracy demo`.")
        from lms_plugin.sandbox.seed import sample_person, seed

        call_command("migrate", verbosity=0)
        with transaction.atomic():
            school = School.objects.order_by("pk").first() or School.objects.create(
                name="Sample School"
            )
            units = load_units(school, SAMPLE_UNITS)
            seed(school, units, settings.ORACY_URL, settings.ORACY_SANDBOX_URL)
            for family in Family:
                give_demo_class(sample_person(family, "teacher"))
