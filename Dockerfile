FROM python:3.13-slim AS build
WORKDIR /src
COPY . .
RUN pip install --no-cache-dir uv
RUN UV_PROJECT_ENVIRONMENT=/opt/sennight uv sync --frozen --no-dev --no-editable --compile-bytecode

FROM python:3.13-slim
RUN useradd --uid 1000 --user-group sennight && install -d -o sennight -g sennight -m 700 /data
COPY --from=build /opt/sennight /opt/sennight
ENV PATH=/opt/sennight/bin:$PATH SENNIGHT_DATA_DIR=/data
USER 1000:1000
WORKDIR /data
VOLUME /data
EXPOSE 8000
CMD ["sennight", "serve", "--host", "0.0.0.0", "--port", "8000"]
