"""What the product is about: courses, cohorts, students, components, categories and settings."""
