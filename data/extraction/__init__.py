"""From a layout to cohorts, or to questions. `files.read_files` is the way in."""
