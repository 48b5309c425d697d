"""The time and the memory of every job and every call of the API, beside the best peer's time."""
