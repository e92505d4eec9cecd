"""``ontosub serve``."""

import argparse


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Add the arguments of the command to `parser`."""
    parser.add_argument("--port", type=int, help="by default, the first free one from 8501")
    parser.add_argument("--host", default="127.0.0.1", help="beyond loopback, every request needs an access token")


def run_command(args: argparse.Namespace) -> None:
    """Run the web app until it is interrupted."""
    from ontosub.ui.server import serve

    serve(args.host, args.port)
