"""What `import gamec` offers. Import the names from `gamec`; the modules here may move."""
