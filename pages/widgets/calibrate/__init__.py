"""Parts of the Rate and Agreement pages, and of Tune's Calibration tab."""
