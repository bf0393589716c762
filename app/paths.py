"""Where the pages' files and the migrations are."""

from pathlib import Path

PACKAGE = Path(__file__).parent
# A wheel carries these folders inside the package, and a checkout has them beside it.
_HOME = PACKAGE if (PACKAGE / "static").is_dir() else PACKAGE.parent
STATIC = _HOME / "static"
MIGRATIONS = _HOME / "migrations"
TEMPLATES = PACKAGE / "web" / "templates"
