"""From an LMS's download to `submitted/`.

unpacking -> sorting (or plain) -> sheets -> identity -> registering -> attempts

Later stages read `receipts` for what the LMS said, `roster` for who is who, and `settings` for the time zone.
"""
