# The image of the copy pods, for nodes of any architecture:
#   docker buildx build --platform linux/amd64,linux/arm64 --push -t REGISTRY/refloat-copy:1 deploy/copy-image
FROM alpine:3.22
RUN apk add --no-cache rsync
