"""Shaders, controller bindings and the default study.yaml."""
