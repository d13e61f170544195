FROM node:24-slim AS build
WORKDIR /source
COPY . .
RUN npm pack --pack-destination /tmp

FROM node:24-slim
RUN --mount=from=build,source=/tmp,target=/packed \
    npm install --global --ignore-scripts --no-audit --no-fund /packed/reins-*.tgz \
    && npm cache clean --force \
    && install -d -o node -g node -m 700 /data
USER node
ENV REINS_HOST=0.0.0.0 REINS_DATA=/data PORT=3000
VOLUME /data
EXPOSE 3000
HEALTHCHECK --interval=10s --start-period=30s \
    CMD node -e "fetch('http://127.0.0.1:' + process.env.PORT + '/api/health').then(({ ok }) => process.exit(ok ? 0 : 1))"
ENTRYPOINT ["reins"]
CMD ["serve"]
