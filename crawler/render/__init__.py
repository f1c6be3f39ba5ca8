"""Pages that scripts build. Only `browser` and the modules that it imports load Playwright."""
