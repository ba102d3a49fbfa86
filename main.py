"""Runs Neuronscope from this folder, whether or not it is installed."""

import sys
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path


def import_from_here() -> None:
    """api/ is the package neuronscope, and the folders beside it are its parts, as in pyproject.toml."""
    root = Path(__file__).resolve().parent
    folders = [str(root / "api"), str(root)]
    spec = spec_from_file_location(
        "neuronscope", root / "api/__init__.py", submodule_search_locations=folders
    )
    assert spec and spec.loader
    sys.modules[spec.name] = package = module_from_spec(spec)
    spec.loader.exec_module(package)


if __name__ == "__main__":
    import_from_here()
    from neuronscope.__main__ import main

    sys.exit(main())
