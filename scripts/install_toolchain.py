"""Installs packages of conda-forge where there is no micromamba: PREFIX PACKAGE...

Like micromamba, it heeds CONDA_PKGS_DIRS and CONDA_OVERRIDE_GLIBC.
"""

import asyncio
import os
import sys

from rattler import VirtualPackage, VirtualPackageOverrides, install, solve


async def main(prefix: str, pins: list[str]) -> None:
    print("Choosing packages", flush=True)
    machine = VirtualPackage.detect(VirtualPackageOverrides.from_env())
    records = await solve(["conda-forge"], pins, virtual_packages=machine)
    megabytes = sum(record.size or 0 for record in records) >> 20
    print(f"Fetching {len(records)} packages, {megabytes} MB", flush=True)
    downloads = os.environ.get("CONDA_PKGS_DIRS")
    await install(records, prefix, cache_dir=downloads, show_progress=True)
    # The installer's threads can crash an interpreter that is shutting down.
    os._exit(0)


asyncio.run(main(sys.argv[1], sys.argv[2:]))
