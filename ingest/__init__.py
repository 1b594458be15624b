"""Getting abstracts into a library. The names below are this package's whole public API."""

from ingest.job import FileReport, ImportReport, add_files

__all__ = ["FileReport", "ImportReport", "add_files"]
