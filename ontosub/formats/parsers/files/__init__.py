"""Archives, catalogs and import resolution."""
