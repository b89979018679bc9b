"""The public Python names, which `fevet` exports."""
