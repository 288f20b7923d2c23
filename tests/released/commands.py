import json

from click.testing import CliRunner

from interpreter.cli import main


def printed_json(*arguments):
    return json.loads(CliRunner().invoke(main, [*arguments, "--json"], catch_exceptions=False).stdout)
