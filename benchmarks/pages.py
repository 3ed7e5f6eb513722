"""Times each teacher's page, and counts its queries, in a made-up class of 50,000 takes.

python -m benchmarks.pages [--keep FOLDER] [--layout spread|one] [PAGE ...]
"""

import gc
import logging
import os
import time
from argparse import ArgumentParser
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import django

from benchmarks.table import show
from lms_plugin.demo import environment

# Assignments, the tasks in each, and each student's takes in each.
LAYOUTS = {"spread": (20, 4, 5), "one": (1, 50, 100)}
RUNS = 5


def use_database(folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    os.environ.update(environment(folder, 8000))
    os.environ.update(
        DJANGO_SETTINGS_MODULE="lms_plugin.settings",
        ORACY_EXTRA_HOSTS="testserver",
        CELERY_BROKER_URL="memory://",
    )
    django.setup()
    # Every address is tried, and some are not a teacher's.
    logging.disable(logging.WARNING)


def measure(layout: str, students: int, wanted: list[str], print_sql: bool) -> list[list[str]]:
    from django.core.management import call_command
    from django.db import transaction

    from lms_plugin.made_up.work import Term
    from speaking.models import Membership, Role
    from tests.reports.big_class import open_page, pages_of, seed

    call_command("migrate", verbosity=0)
    with transaction.atomic():
        teacher = Membership.objects.filter(role=Role.TEACHER).first()
        teacher = teacher or seed(students, Term(*LAYOUTS[layout]))
    tab, pages = pages_of(teacher)
    tab.raise_request_exception = False
    gc.freeze()  # As the web process does.
    rows = []
    for name, url in sorted(pages.items()):
        if wanted and not any(word in name for word in wanted):
            continue
        status = open_page(tab, url)[0].status_code
        if status != 200 and status < 500:
            continue
        times = []
        for _ in range(RUNS if status == 200 else 1):
            began = time.process_time()
            response, queries = open_page(tab, url)
            times.append(time.process_time() - began)
        if print_sql:
            print(name, *queries, sep="\n  ")
        size = int(response.get("Content-Length", 0)) / 1000
        timing = f"{1000 * median(times):.0f}" if status == 200 else "failed"
        rows.append([name, str(len(queries)), timing, f"{size:.0f}"])
    return rows


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("pages", nargs="*", help="only those whose names hold one of these")
    parser.add_argument(
        "--layout", choices=LAYOUTS, default="spread", help="20 assignments, or all takes in one"
    )
    parser.add_argument("--students", type=int, default=500, help="each makes 100 takes")
    parser.add_argument("--keep", type=Path, help="keep the database here (500 MB), for reruns")
    parser.add_argument("--sql", action="store_true", help="print each page's queries")
    options = parser.parse_args()
    with TemporaryDirectory() as scratch:
        use_database((options.keep or Path(scratch)) / f"{options.layout}-{options.students}")
        rows = measure(options.layout, options.students, options.pages, options.sql)
    show(["Page", "Queries", "Processor time, ms", "Size, kB"], rows)


if __name__ == "__main__":
    main()
