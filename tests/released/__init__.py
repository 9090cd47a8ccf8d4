"""What releases have stored, one archive for each format. Add archives; never remake one."""
