"""How large a submission may be. Past any of these it is refused."""

MEGABYTE = 1_000_000

FOLDER_DEPTH = 20
FOLDER_ENTRIES = 10_000
NOTEBOOKS = 50
NOTEBOOK_BYTES = 100 * MEGABYTE
ALL_NOTEBOOK_BYTES = 200 * MEGABYTE
CELLS = 2_000
LINES = 50_000
CHARACTERS = 1_000_000  # in all cells, without outputs and pictures
