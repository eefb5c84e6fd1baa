# @package _global_
defaults:
  - override /scale: auto

grids:
  - model: logistic

budgets:
  demo: {data: questionnaire, cost: "seconds; no download"}
  quick: {data: table, cost: "5 fits of each model"}
  paper: {data: table, cost: "the same as quick"}

experiment:
  name: custom
  title: Your own data and model
