"""Questions put to fitted models: what-ifs, maps, transfer curves and the power study."""
