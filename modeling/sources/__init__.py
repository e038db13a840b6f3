"""Where games come from: each provider's files, uploads, downloads and the demo league."""
