"""Questions about a solved game: replies, reasons, slopes, forecasts, sweeps and play."""
