"""The command line: options in, exit status out. The work is done elsewhere."""

import typer

from quietswitch import (
    cli_attest,
    cli_bench,
    cli_core,
    cli_esp,
    cli_new,
    cli_power,
    cli_run,
    cli_setup,
    cli_verify,
)

cli = typer.Typer(
    help="Run, measure and verify FreeRTOS with a side-channel hardened context switch, on Ibex.",
    epilog="Exit status: 0 success or secure, 1 a leak or a firmware failure, 2 bad input, "
    "3 no verdict.",
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)

for module in (
    cli_new,
    cli_run,
    cli_verify,
    cli_power,
    cli_attest,
    cli_esp,
    cli_bench,
    cli_core,
    cli_setup,
):
    cli.add_typer(module.commands)
cli.callback()(cli_setup.main_options)
