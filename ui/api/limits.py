"""Bounds on what HTTP callers can make the server hold. Those on a question itself are in assistant.limits."""

MEGABYTE = 1 << 20
MAX_BODY = 4 * MEGABYTE
MAX_UPLOAD = 512 * MEGABYTE
MAX_PAGE = 1000
MAX_IDS = 10_000
MAX_IDS_IN_URL = 200
WORKERS = 4  # more than a laptop's cores, as a worker may only be waiting for an LLM
MAX_WAITING = 32
MAX_IMPORTS = 4  # running or waiting; each holds its upload on disk
GRACE_SECONDS = 25  # for the requests in flight at shutdown; service managers commonly kill after 30
