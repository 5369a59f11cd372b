"""From a marked run to its final reports: running again whatever its results leave in doubt."""
