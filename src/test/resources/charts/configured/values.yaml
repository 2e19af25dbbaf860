image: app:1
config: good
labels: {}
