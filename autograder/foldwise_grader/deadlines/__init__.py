"""Due dates, grace periods, penalties and extensions.

The due date and the extensions live in nbgrader's own columns, so either tool may set them.
"""
