"""The audit: ranking a dataset's forms by how badly they fit their cognate sets."""
