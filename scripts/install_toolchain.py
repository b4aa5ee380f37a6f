"""Installs packages of conda-forge where there is no micromamba: PREFIX PACKAGE..."""

import asyncio
import os
import sys

from rattler import VirtualPackage, install, solve


async def main(prefix: str, pins: list[str]) -> None:
    print("Choosing packages", flush=True)
    records = await solve(["conda-forge"], pins, virtual_packages=VirtualPackage.detect())
    megabytes = sum(record.size or 0 for record in records) >> 20
    print(f"Fetching {len(records)} packages, {megabytes} MB", flush=True)
    await install(records, prefix, show_progress=True)
    # The installer's threads can crash an interpreter that is shutting down.
    os._exit(0)


asyncio.run(main(sys.argv[1], sys.argv[2:]))
