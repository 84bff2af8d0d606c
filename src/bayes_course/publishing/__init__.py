"""Turning solutions/ and lessons/ into what students get: exercises, a class edition, a site."""
