"""Files for other programs: long CSV and the template."""
