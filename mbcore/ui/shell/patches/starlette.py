"""What the app changes in Starlette, Streamlit's web server."""

from starlette.formparsers import MultiPartParser

from mbcore.ui.shell.patches import patch


def keep_uploads_in_memory() -> None:
    """Stop uploads of over 1 MB from being spooled to a temporary file."""
    patch(MultiPartParser, "spool_max_size", 0)  # Zero means never.
