"""Lesson 1: fitting, and measuring fit."""
