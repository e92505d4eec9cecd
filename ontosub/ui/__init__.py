"""The web server, and the widgets and figures that the pages are laid out from."""
