"""The `oracy` command: Django's commands, and two that must run before any settings are read."""

import os
import signal
import sys
from argparse import ArgumentParser
from importlib import import_module

# `assess` needs no database and no secret. `demo` chooses its own home.
WITHOUT_SETTINGS = {"assess": "assessment.cli", "demo": "lms_plugin.demo"}


def main() -> None:
    os.environ["DJANGO_SETTINGS_MODULE"] = "lms_plugin.settings"
    name = sys.argv[1] if len(sys.argv) > 1 else None
    try:
        if name in WITHOUT_SETTINGS:
            command = import_module(WITHOUT_SETTINGS[name])
            parser = ArgumentParser(prog=f"oracy {name}", description=command.__doc__)
            command.add_arguments(parser)
            command.run(vars(parser.parse_args(sys.argv[2:])))
        else:
            from django.core.management import execute_from_command_line

            execute_from_command_line(sys.argv)
    except KeyboardInterrupt:
        sys.exit(130)
    finally:
        # Ctrl-C reaches a child twice, from the terminal and from its parent. A handler that
        # raised again while Python was closing would print a traceback.
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, signal.SIG_DFL)
