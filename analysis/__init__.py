"""Trials and event chains, for analysts."""
