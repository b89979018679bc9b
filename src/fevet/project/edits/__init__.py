"""The edits of a project, by what they change. `fevet.Project` has the methods of all."""
