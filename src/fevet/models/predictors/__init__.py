"""The algorithms behind `Predictor`, one a module. `FittedModel.predictor` picks among them."""
