"""The algorithms behind `Predictor`, one a module. `model.applied` picks among them."""
