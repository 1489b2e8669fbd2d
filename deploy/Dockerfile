FROM python:3.12-slim
# The fonts are for charts as PNG, Chinese labels included.
RUN apt-get update && apt-get install -y --no-install-recommends fonts-liberation fonts-noto-cjk && rm -rf /var/lib/apt/lists/*
WORKDIR /app
COPY . .
RUN pip install --no-cache-dir -r requirements.txt "gunicorn>=23" && useradd --create-home blindtaste && install -d -o blindtaste /data
USER blindtaste
# The database and the secret key. Mount a volume here, or they go with the container.
ENV BLINDTASTE_HOME=/data
CMD ["blindtaste", "serve", "--host", "0.0.0.0"]
