"""The table page as a tree of parts. A push is the difference between two trees."""
