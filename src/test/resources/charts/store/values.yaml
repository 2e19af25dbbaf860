image: app:1
priorityClassName: ""
broken: false
