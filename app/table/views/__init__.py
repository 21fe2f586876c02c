"""What a viewer may see. Templates, the API and the socket get these objects, never records.

Each view names the fields that it passes on, so a new field on a record is secret until a view names it.
"""
